import './controls.css'
import './layout.css'
import './overlays.css'
